"""Dou Dizhu over HTTP: the table in the browser, the move service, and what both run on."""
