"""Tables with one game a row: CSV, TSV, xlsx, Parquet and JSON Lines."""
