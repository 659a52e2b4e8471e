export default {
  // The bundle is read from the program's own file, not over a network.
  build: { chunkSizeWarningLimit: 2000, rolldownOptions: { checks: { moduleLevelDirective: false } } },
};
