// Preloaded into a run of the command line, this saves the bytecode of each bundle as it stands at the end.
const fs = require('node:fs');
const vm = require('node:vm');

vm.Script = class extends vm.Script {
  constructor(source, options) {
    super(source, options);
    if (options?.filename?.endsWith('.js'))
      process.on('exit', () => fs.writeFileSync(`${options.filename}.cache`, this.createCachedData()));
  }
};
