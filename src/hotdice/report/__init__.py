"""The site: charts, tables and page templates, filled from the database and rendered by Quarto."""
