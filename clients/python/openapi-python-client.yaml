literal_enums: true
post_hooks: [] # generate.py formats everything at once.
class_overrides:
  # A model named after one of its own fields fails type checks.
  Turn: { class_name: CurrentTurn, module_name: current_turn }
  # A field that may be null would give its model a numbered name.
  NewGameMetadataType0: { class_name: NewGameMetadata, module_name: new_game_metadata }
