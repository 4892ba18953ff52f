export { plainText } from "../parser/plain-text.js";
