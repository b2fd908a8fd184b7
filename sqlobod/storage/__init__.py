"""A model as tables in a database: its definition, its groups, its history and its views."""
