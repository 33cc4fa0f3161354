"""Tables with one game a row: CSV, TSV, xlsx, Parquet and the result of a query."""
