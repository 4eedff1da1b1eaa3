// VS Code runs this after the extension is uninstalled. Starting a recording promises that its hook and data go too.
import os from 'node:os';
import { stopRecording } from './actions/recording';
import { deleteRecording } from './activity/recording';
import { additions } from './claude/ledger';
import { locationsOf } from './claude/snapshot';

const home = os.homedir();
const surroundings = { platform: process.platform, home, folder: home, shell: process.env };
const configDirs = new Set([locationsOf(surroundings).configDir, ...additions(home).flatMap(({ configDir }) => configDir ?? [])]);

void (async () => {
  for (const configDir of configDirs) {
    deleteRecording(configDir);
    await stopRecording({ surroundings: { ...surroundings, configDir } }).catch((error: Error) => console.error(error.message));
  }
})();
