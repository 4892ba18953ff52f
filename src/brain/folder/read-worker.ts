import { serveCalls } from "../../platform/thread.js";
import { recordsIn } from "../files/records.js";
import { packPage } from "../packed-page.js";

const methods = { packPage, recordsIn };

export type ReadMethods = typeof methods;

serveCalls(methods);
