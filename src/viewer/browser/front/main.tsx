/** A server's front page: a member's list of shares, or how to sign in. At `sign-in#CODE`, it signs the browser in. */

import "../shared/tokens.css";
import "../shared/controls.css";
import "../stills/chrome.css";
import "./front.css";
import { render } from "preact";
import { ShareList } from "./share-list.tsx";
import { SignIn } from "./sign-in.tsx";

const isSignInLink = location.pathname.endsWith("/sign-in");
// Pasting a second link into the same tab changes only the fragment, which loads nothing.
if (isSignInLink) addEventListener("hashchange", () => location.reload());
render(isSignInLink ? <SignIn /> : <ShareList />, document.getElementById("app") as HTMLElement);
