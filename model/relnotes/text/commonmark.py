"""markdown-it-py, set up for Markdown as people write it in changelogs."""

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, list_block


def lenient_parser() -> MarkdownIt:
    """Angle brackets are text and indentation makes no code, because changelogs rarely mean either."""
    parser = MarkdownIt("commonmark", {"html": False, "maxNesting": 100}).disable(["code", "html_block", "reference"])
    parser.block.ruler.at("list", _list_at_any_indent, {"alt": ["paragraph", "reference", "blockquote"]})
    return parser


def _list_at_any_indent(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """CommonMark reads the second bullet of a list that is indented by four as more text of the first."""
    outer, state.listIndent = state.listIndent, -1
    found = list_block(state, start, end, silent)
    state.listIndent = outer
    return found
