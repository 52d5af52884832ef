"""From a package to its repository and its folder there, with one module for each ecosystem."""
