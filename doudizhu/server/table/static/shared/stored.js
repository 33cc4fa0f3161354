// What a tab keeps through a reload, or a visit to another site and Back.

/** An object whose properties are saved as they are assigned. Full storage only forgets. */
export function stored(name, defaults, storage = sessionStorage) {
  const values = { ...defaults, ...attempt(() => JSON.parse(storage.getItem(name))) };
  return new Proxy(values, {
    set(_, key, value) {
      values[key] = value;
      attempt(() => storage.setItem(name, JSON.stringify(values)));
      return true;
    },
  });
}

function attempt(work) {
  try {
    return work();
  } catch {
    return null;
  }
}

/** Keeps what is typed into `form`. Returns a function that fills in fields, and keeps those too. */
export function keepDraft(form, name) {
  const draft = stored(name, { fields: [] });
  const save = () => (draft.fields = [...new FormData(form)]);
  for (const field of form.querySelectorAll("[name]")) {
    const saved = draft.fields.filter(([key]) => key === field.name).map(([, value]) => value);
    if (field.type === "checkbox") field.checked = saved.includes(field.value);
    else if (saved.length) field.value = saved[0];
  }
  form.addEventListener("input", save);
  return (fields) => {
    for (const [key, value] of Object.entries(fields)) form.elements[key].value = value;
    save();
  };
}
