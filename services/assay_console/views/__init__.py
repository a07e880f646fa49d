"""One module for each part of the console. A view takes a `Visit`, asks the API, and fills a template."""
