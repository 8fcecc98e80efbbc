"""The result tables: their schema, their Parquet files, and the database that joins them."""
