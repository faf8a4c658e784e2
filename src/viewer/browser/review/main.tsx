/** The page of `share --review`: the trace page as readers will get it, with a panel for changing it. */

import { render } from "preact";
import { mountTrace } from "../trace/mount.tsx";
import { ViewState } from "../trace/view-state.ts";
import { OmitButton, ReviewPanel } from "./panel.tsx";
import { ReviewState } from "./review-state.ts";
import "./review.css";

const view = new ViewState();
const review = new ReviewState(view);
const container = document.body.appendChild(document.createElement("div"));
review.onChange = () => render(<ReviewPanel review={review} />, container);
view.rowActions = (row) => <OmitButton row={row} review={review} />;
mountTrace(() => review.start(), view);
