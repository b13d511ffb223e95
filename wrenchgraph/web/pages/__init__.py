"""Each page asks `Plant`, and hands the answers to a template."""
