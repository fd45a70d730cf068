# An evolved network. Its settings are ai, inputs, control and evolution.
name: neat
