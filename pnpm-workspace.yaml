packages:
  - apps/*
  - bench
  - packages/*

# So that scripts can set a variable on Windows too.
shellEmulator: true

# The install script of onnxruntime-node only downloads CUDA libraries; the CPU and WebGPU providers are in the package.
ignoredBuiltDependencies:
  - esbuild
  - onnxruntime-node
  - protobufjs
