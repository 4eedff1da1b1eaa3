import { has } from '../claude/releases';
import type { Reading } from '../claude/snapshot';
import {
  FEATURE_FLAG_SWITCH,
  HOST_MANAGED,
  OVERRIDE,
  PROVIDERS,
  SETTING,
  TELEMETRY_WHEN_SET,
  TELEMETRY_WHEN_TRUE,
  truthOf,
} from '../claude/variables';

/** The winning value of each switch. */
export interface Switches {
  /** True or false when the variable decides. An empty or unknown word hides weaker values and decides nothing. */
  forced?: boolean;
  override?: Reading;
  setting?: Reading;
  enabled: boolean;
  /** A variable that keeps Claude Code from consulting the server's flag. */
  blocker?: { kind: 'telemetry' | 'provider'; reading: Reading };
}

export function switchesOf(readings: Reading[], version?: string): Switches {
  const winner = (name: string): Reading | undefined => readings.find((reading) => reading.name === name);
  const among = (names: string[], counts: (value: string) => boolean | undefined): Reading | undefined =>
    names.map(winner).find((reading) => reading && counts(reading.value));

  const isRead = (name: string): boolean => name !== FEATURE_FLAG_SWITCH || !version || has(version, 'readsFeatureFlagSwitch');
  const telemetry = among(TELEMETRY_WHEN_SET, (value) => value !== '') ?? among(TELEMETRY_WHEN_TRUE.filter(isRead), truthOf);
  const provider = truthOf(winner(HOST_MANAGED)?.value) ? undefined : among(PROVIDERS, truthOf);
  const [override, setting] = [winner(OVERRIDE), winner(SETTING)];
  return {
    forced: truthOf(override?.value),
    override,
    setting,
    enabled: setting?.value !== 'false',
    blocker: provider ? { kind: 'provider', reading: provider } : telemetry && { kind: 'telemetry', reading: telemetry },
  };
}

/** The reading that takes the decision away from this one, if its own wish differs. */
export function overriderOf(reading: Reading, { forced, override, setting }: Switches): Reading | undefined {
  const wish = truthOf(reading.value);
  if (wish === undefined) return undefined;
  if (reading.name === OVERRIDE) return forced === wish ? undefined : override;
  if (reading.name !== SETTING) return undefined;
  if (forced !== undefined) return forced === wish ? undefined : override;
  return setting?.value === reading.value ? undefined : setting;
}
