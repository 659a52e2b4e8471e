export default {
  // The bundle is read from the program's own file, not over a network.
  build: { chunkSizeWarningLimit: 2000 },
};
