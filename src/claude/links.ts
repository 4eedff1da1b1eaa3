import fs from 'node:fs';
import path from 'node:path';
import { errorCode } from './disk';

/** Where a write lands: the end of the chain of links, even when nothing is there yet. */
export function realTarget(file: string): string {
  try {
    return fs.realpathSync.native(file);
  } catch (error) {
    if (errorCode(error) !== 'ENOENT' || path.dirname(file) === file) throw error;
    const folder = realTarget(path.dirname(file));
    const isLink = fs.lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink();
    return isLink ? realTarget(path.resolve(folder, fs.readlinkSync(file))) : path.join(folder, path.basename(file));
  }
}

/** Whatever links lead to either. */
export function isInside(file: string, folder: string): boolean {
  try {
    return realTarget(file).startsWith(realTarget(folder) + path.sep);
  } catch {
    return false;
  }
}
