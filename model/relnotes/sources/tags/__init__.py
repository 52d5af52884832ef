"""Tags say which releases exist. Those that the files lack are filled from Releases or commits."""
