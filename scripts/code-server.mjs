// Starts code-server on the loopback interface, with its data in a folder of its own.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';

const CLEAN_WINDOW = {
  'workbench.startupEditor': 'none',
  'workbench.colorTheme': 'Default Dark Modern',
  'workbench.tips.enabled': false,
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.welcomePage.walkthroughs.openOnInstall': false,
  'chat.disableAIFeatures': true,
  'json.schemaDownload.enable': false,
  'files.autoSave': 'off',
  'terminal.integrated.gpuAcceleration': 'off',
};

export function writeUserSettings(dataDir, settings) {
  fs.mkdirSync(path.join(dataDir, 'User'), { recursive: true });
  fs.writeFileSync(path.join(dataDir, 'User/settings.json'), JSON.stringify({ ...CLEAN_WINDOW, ...settings }, null, 2));
}

export async function startCodeServer([program, ...entry], { dataDir, env, extensions = [], settings = {}, flags = [] }) {
  if (!fs.existsSync(dataDir)) writeUserSettings(dataDir, settings);
  const folders = [
    '--user-data-dir',
    dataDir,
    '--extensions-dir',
    path.join(dataDir, 'extensions'),
    '--config',
    path.join(dataDir, 'config.yaml'),
  ];
  const options = { env: { ...env, EXTENSIONS_GALLERY: '{}' } };
  for (const file of extensions)
    await promisify(execFile)(program, [...entry, ...folders, '--force', '--install-extension', file], options);

  const quiet = ['--disable-telemetry', '--disable-update-check', '--disable-proxy', '--ignore-last-opened'];
  const server = spawn(program, [...entry, ...folders, ...quiet, '--bind-addr', '127.0.0.1:0', ...flags], {
    ...options,
    detached: true,
  });
  const end = () => {
    try {
      process.kill(-server.pid, 'SIGKILL');
    } catch {
      // It has ended already.
    }
  };
  process.once('exit', end);
  const closed = once(server, 'exit');
  let log = '';
  const address = await new Promise((resolve, reject) => {
    const read = (chunk) => {
      const listening = /listening on http:\/\/(127\.0\.0\.1:\d+)/.exec((log += chunk));
      if (listening) resolve(listening[1]);
    };
    server.stdout.on('data', read);
    server.stderr.on('data', read);
    closed.then(() => reject(new Error(`code-server ended:\n${log}`)));
  });
  return {
    address,
    pid: server.pid,
    async stop() {
      process.off('exit', end);
      end();
      await closed;
    },
  };
}
