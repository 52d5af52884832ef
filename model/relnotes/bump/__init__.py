"""Which packages a change to lockfiles moves."""
