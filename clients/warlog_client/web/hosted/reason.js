import { textField } from "web/ui/fields.js";
/** Whatever an official does by hand needs one. @param {{value?: string, isFirst?: boolean}} [how] */
export const reasonField = (how) => textField("reason", "Reason, for the public log", how);
