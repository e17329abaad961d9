raise ValueError("not ready")
