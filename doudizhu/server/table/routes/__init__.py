"""The routes under `/api`, one module for each page or pair of pages."""
