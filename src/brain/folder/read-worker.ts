import { serveCalls } from "../../platform/thread.js";
import { packPage } from "../packed-page.js";

const methods = { packPage };

export type ReadMethods = typeof methods;

serveCalls(methods);
