"""What the peers of benchmarks/html.py run. Here, that module cannot hide the standard library's `html`."""
