/** A real sentence in each script that is shaped. Those that run from right to left are in the order of typing. */
export const SENTENCES = {
  Devanagari: "हिन्दी में स्त्री, क्षत्रिय और विद्यार्थी शब्द लिखिए।",
  Bengali: "আমি বাংলায় গান গাই, শ্রদ্ধা ও কৌতূহল নিয়ে",
  Tamil: "கோப்பைத் திறக்க முடியவில்லை, மீண்டும் முயற்சி",
  Thai: "น้ำที่นี่ใสมาก ผู้ใหญ่ปั้นดินอยู่ที่ฝั่งโน้น",
  Arabic: "السلام عليكم، لا يمكن فتح الملف صباحًا",
  Hebrew: "שָׁלוֹם עוֹלָם, הקובץ לא נמצא",
  Ethiopic: "ሰላም ለዓለም፣ ፋይሉ አልተገኘም።",
  Gurmukhi: "ਪੰਜਾਬੀ ਵਿੱਚ ਤੁਹਾਡਾ ਸੁਆਗਤ ਹੈ",
  Gujarati: "ગુજરાતીમાં આપનું સ્વાગત છે",
  Oriya: "ଓଡ଼ିଆ ଭାଷାକୁ ସ୍ୱାଗତ",
  Telugu: "తెలుగు భాషకు స్వాగతం",
  Kannada: "ಕನ್ನಡ ಭಾಷೆಗೆ ಸ್ವಾಗತ",
  Malayalam: "മലയാളത്തിലേക്ക് സ്വാഗതം",
  Sinhala: "ශ්‍රී ලංකාවට සාදරයෙන් පිළිගනිමු",
  Lao: "ສະບາຍດີ ຂໍນ້ຳແດ່",
  Myanmar: "မြန်မာဘာသာ ကြိုဆိုပါတယ်",
  Khmer: "សូមស្វាគមន៍មកកាន់ប្រទេសកម្ពុជា",
};

/** Right-to-left text as a program that lays it out sends it: the first letter last. */
export const visualOrder = (text: string) => (text.match(/\u200c|.\p{M}*/gu) ?? []).reverse().join("");
