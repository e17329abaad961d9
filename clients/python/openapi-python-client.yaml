literal_enums: true
post_hooks: [] # generate.py formats everything at once.
class_overrides:
  # A model named after one of its own fields fails type checks.
  Turn: { class_name: CurrentTurn, module_name: current_turn }
  # The name that it had before the field could be null.
  NewGameMetadataType0: { class_name: NewGameMetadata, module_name: new_game_metadata }
