"""The pages. Each module that `web.paths` names has a function `show`."""
