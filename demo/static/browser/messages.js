// Python's own sentences, by their ids: see san_core/system/messages.py.

import { t } from "../viewer/language.js";

export const message = (id, ...values) => ({ id, values: values.map((value) => (typeof value === "number" ? String(value) : value)) });

export const listed = (parts) => (parts.length > 1 ? message("{0}, {1}", parts[0], listed(parts.slice(1))) : (parts[0] ?? ""));

export const refusal = (id, ...values) => new Error(t(message(id, ...values)));

export const needsPython = () => new Error(t`This needs the full program: the tab Train says how to get it.`);
