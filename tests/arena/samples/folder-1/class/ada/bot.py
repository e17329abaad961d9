def choose(view):
    return max(view["legal_moves"]["cards"], default="pass")
