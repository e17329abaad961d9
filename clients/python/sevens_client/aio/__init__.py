"""The client's logic, written once. `generated/sync` is these modules with no `await`.

Run scripts/generate after a change here.
"""
