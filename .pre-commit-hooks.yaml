- id: lafz
  name: lafz spellcheck
  description: Check Bengali, Hindi, Urdu and Roman Urdu spelling and grammar
  entry: lafz spellcheck --force-exclude
  language: python
  types: [text]
  require_serial: true  # each process would load the models again
