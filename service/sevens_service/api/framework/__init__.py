"""The glue to Flask and flask-smorest: credentials, parsing, responses, errors and the spec."""
