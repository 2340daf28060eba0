"""The networks, in `keras.ops` so that any Keras back end trains them."""
