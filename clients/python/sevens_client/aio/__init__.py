"""The client's logic, written once. `generated/sync` is these modules with no `await`.

The generated operations build each request. Their own way to send one has a connection pool for
each token, reads a stream only when it ends, and fails on a proxy's error page, so these modules
do the sending. Run scripts/generate after a change here.
"""
