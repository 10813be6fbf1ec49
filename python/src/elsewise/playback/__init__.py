"""Plays a finished agent in an environment, for `elsewise record` and `elsewise.inspect`."""
