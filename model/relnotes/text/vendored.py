"""The names of folders that hold other people's code, copied or installed into a repository."""

VENDORED = frozenset(
    {
        *("vendor", "vendored", "_vendor", "third_party", "third-party", "thirdparty", "3rdparty"),
        *("node_modules", "bower_components", ".yarn", "venv", ".venv", "site-packages", ".terraform"),
    }
)
