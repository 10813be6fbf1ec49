packages:
  - apps/*
  - bench
  - packages/*

# The install script of onnxruntime-node only downloads CUDA libraries; the CPU and WebGPU providers are in the package.
ignoredBuiltDependencies:
  - esbuild
  - onnxruntime-node
  - protobufjs
