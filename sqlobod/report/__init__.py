"""Results for people and programs: DataFrames, JSON, files and the terminal."""
