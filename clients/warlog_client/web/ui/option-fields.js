import { select, typed } from "web/ui/fields.js";
import { html } from "web/vendor/libraries.js";

/** One of a ruleset's options. An empty number is null.
 * @param {Field} field @param {unknown} value @param {(value: unknown) => void} set */
export function optionField({ label, default: usual, choices, least, most }, value, set) {
  if (choices) return select(label, choices, value ?? usual, set);
  return html`
    <label class="field"><span>${label}</span>
      <input type="number" min=${least} max=${most} placeholder=${usual ?? "Automatic"}
        .value=${String(value ?? "")}
        @change=${(/** @type {Event} */ event) => set(typed(event) ? Number(typed(event)) : null)}>
    </label>`;
}

/** @param {Field[]} fields @param {Json} options @param {(options: Json) => void} set */
export const optionFields = (fields, options, set) =>
  fields.map((field) =>
    optionField(field, options[field.name], (value) =>
      set({ ...options, [field.name]: value ?? undefined }),
    ),
  );

/** The main ones, and any that were changed, by label. @param {Field[]} fields @param {Json} options */
export const optionsInWords = (fields, options) =>
  fields
    .filter(({ name, is_main }) => is_main || name in options)
    .map(({ name, label, default: usual, choices }) => {
      const value = options[name] ?? usual;
      return [label, choices?.find(([one]) => one === value)?.[1] ?? String(value ?? "Automatic")];
    });
