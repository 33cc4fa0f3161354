"""Writing an agent, with the rules and its networks' inputs, as one ONNX graph."""
