"""HTTP: the SPARQL endpoint, access, and the pool of workers."""
