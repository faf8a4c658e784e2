/** The trace page on a server: its events come over the network. */

import { mountTrace } from "../trace/mount.tsx";
import { followShare } from "./follow.ts";

mountTrace(followShare);
