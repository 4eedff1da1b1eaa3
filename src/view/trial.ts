// The box for trying a text against the filters.
import { applyFilters, FILTERS } from '../suggestions/filters';
import { element, memory, remember, section } from './dom';

export function trial(): HTMLElement {
  const input = element('textarea', { rows: '1', spellcheck: 'false', 'aria-label': 'A reply to try', placeholder: 'looks good, ship it' });
  const result = element('p', { class: 'outcome', role: 'status' });
  const chips = FILTERS.map(({ name, because }) => element('li', { title: `Drops a reply when ${because}` }, name));

  const update = (): void => {
    const { shown, filter, because } = applyFilters(input.value);
    const isBlank = input.value === '';
    const hit = filter === null ? FILTERS.length : FILTERS.findIndex(({ name }) => name === filter);
    chips.forEach((chip, index) => (chip.className = isBlank || index > hit ? '' : index === hit ? 'hit' : 'passed'));
    if (isBlank) result.replaceChildren(element('span', 'muted', 'Type a reply to see whether Claude Code would show it.'));
    else if (shown === null) result.replaceChildren(element('strong', '', `Dropped by ${filter}`), `: ${because}.`);
    else result.replaceChildren(element('strong', '', 'Shown'), ` as: ${shown}`);
  };
  input.value = memory.trial;
  input.addEventListener('input', () => {
    memory.trial = input.value;
    remember();
    update();
  });
  update();
  return section('trial', 'Try the filters', undefined, element('div', 'card', input, result, element('ol', 'filters', ...chips)));
}
