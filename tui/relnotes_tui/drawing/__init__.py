"""Pure functions from model values to lines of styled pieces."""
