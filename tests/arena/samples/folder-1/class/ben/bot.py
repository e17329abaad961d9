def choose(view):
    print("thinking")
    return view["legal_moves"]["cards"][0]
