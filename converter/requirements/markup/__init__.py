"""What stands in Markdown files and is not Markdown: HTML, comments, and the syntax of site generators."""
